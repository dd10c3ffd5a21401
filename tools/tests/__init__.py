"""Tests of the tools. tools/test runs them, after it has built the game."""
