- op: exp
  args: (Tensor x)
  output: Tensor(out)
  kernel:
    func: exp
  backward: exp_grad

- backward_op: exp_grad
  forward: exp (Tensor x) -> Tensor(out)
  args: (Tensor out, Tensor out_grad)
  output: Tensor(x_grad)
  kernel:
    func: exp_grad
