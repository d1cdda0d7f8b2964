import unittest

from stats import median


class TestMedian(unittest.TestCase):
    def test_odd_count(self):
        self.assertEqual(median([5, 1, 3]), 3)

    def test_even_count(self):
        self.assertAlmostEqual(median([4, 1, 3, 2]), 2.5)

    def test_list_is_unchanged(self):
        numbers = [3, 1, 2]
        median(numbers)
        self.assertEqual(numbers, [3, 1, 2])

    def test_empty_list(self):
        with self.assertRaises(ValueError):
            median([])
