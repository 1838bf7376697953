"""A function's YAML keys.

`keys.py` describes them in the terms of `schema/`, which checks each value's form. The other modules
put what is declared into the function, and check what it refers to; `reader.py` has their order.
"""
