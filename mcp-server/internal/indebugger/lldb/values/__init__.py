"""Reading the program's values and showing them.

A Scope finds a variable, as a Value: a Type, and the place that holds its bytes. The type's Language picks a decoder,
which turns the value into a View: a text, a sequence, a record and so on. Rendering, paging and expressions work on
views, so a new container needs only a decoder, in its language's folder.

A new language is a subclass of Language, in a file or folder of its own, and a line in registry.py.
"""
