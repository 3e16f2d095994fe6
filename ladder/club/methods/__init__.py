"""The methods of `Club`, by topic. Each has its signature and its docstring, and calls its code.

A method imports that code when it is called. Importing all of it would add a tenth to the time of
every command.
"""
