def median(numbers):
    if not numbers:
        raise ValueError("there are no numbers")
    return numbers[len(numbers) // 2]
