title: Bank
unit_tests: {file: test_bank.py, module: bank}
