"""Tells a Python file's format from its syntax tree, and runs none of it. The other side is outline.rs.

The same code runs on Python 2.7 and 3, so its types are written as comments.
"""
