"""The site's problems: their stored packages, and the versions that tests are judged on."""
