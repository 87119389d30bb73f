"""CONTINENT as Mian, Mameche and Vreeken give it. algorithms.py has Algorithms 1, 3 and 4, and tests.py Algorithm 2."""
