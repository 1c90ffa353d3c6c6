stretch:
  description: Multiplies and shifts.
