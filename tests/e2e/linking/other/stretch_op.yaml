stretch:
  class: {name: Scale}
  args: {input: {dtype: tensor}}
  returns: {output: {dtype: tensor}}
  dispatch: {enable: True}
