"""Makes a problem's tests ready: generates, validates, answers and caches them."""

from judge.testdata.generate import generate_input, main_answer
from judge.testdata.store import TestStore
from judge.testdata.text import clean_text
