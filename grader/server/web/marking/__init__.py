"""The marking pages, which serve both a course's database and a results folder."""
