"""Courses on the site: their people, homework, grades and pages."""
