- op: exp
  backward: exp_grad
