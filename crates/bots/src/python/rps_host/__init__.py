"""Runs Python bots for rps. It is embedded in the binary and uses only the standard library.

The same code runs on Python 2.7 and 3, so its types are written as comments.
"""
