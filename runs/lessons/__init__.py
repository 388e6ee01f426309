"""Lessons: Markdown files whose steps set up real runs, and ask what will happen in them."""
