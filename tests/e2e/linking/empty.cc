// A library needs a source to be linked dynamically.
