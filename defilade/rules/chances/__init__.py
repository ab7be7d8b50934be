"""The counting behind exact odds.

The *ways* of an outcome are the number of equally likely falls of the dice that give it.
"""
