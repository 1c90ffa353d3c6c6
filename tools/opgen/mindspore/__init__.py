"""MindSpore op YAML: the model and reader that the 2.4 and 2.10 targets share."""
