gelu:
  args:
    input:
      dtype: tensor
    approximate:
      dtype: str
      default: "'none'"
  returns:
    output:
      dtype: tensor
  dispatch:
    enable: True
