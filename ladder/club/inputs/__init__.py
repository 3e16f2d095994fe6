"""What each method of `Club` takes, with its help for commands and its labels for forms.

`--help` loads these modules, so they must not import the store.
"""
