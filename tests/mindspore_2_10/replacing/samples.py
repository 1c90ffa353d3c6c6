"""Arguments that MindSpore's built-in ops take."""

import mindspore as ms

SHAPES = [(4, 4), (2, 4, 4), (2, 4, 4, 4), (2, 4, 4, 4, 4), (4,)]
DTYPES = {
    "Ascend": ["float32", "int32", "bool"],
    "CPU": ["float32", "float16", "int32", "int16", "uint8", "bool"],
}
TENSOR_DTYPES = {
    **dict.fromkeys(["index", "indices", "sorter", "seed", "offset"], "int64"),
    **dict.fromkeys(["labels", "sorted_indices", "row_idx", "expert_idx", "sorted_experts"], "int32"),
    **dict.fromkeys(["condition", "mask"], "bool"),
}
VALUES = {
    "int": 1,
    "float": 0.25,
    "number": 2,
    "bool": True,
    "str": "none",
    "tuple[int]": (1,),
    "list[int]": [1],
}

NCHW, NCDHW = (2, 4, 4, 4), (2, 4, 4, 4, 4)
CHANNELS = dict.fromkeys(
    ["mean", "invstd", "weight", "sumd_dy", "sum_dy_xmu", "scale", "bias", "variance"], (4,)
)


def padded(rank, is_gradient):
    shape = (2, 3, *[4] * rank)
    tensors = {"input": shape, "grad_output": (2, 3, *[6] * rank)} if is_gradient else {"input": shape}
    return {**tensors, "padding": [(1, 1) * rank]}


def upsampled(rank, is_gradient):
    sizes = {"output_size": [(6,) * rank], "scales": [None]}
    shape = (2, 3, *[4] * rank)
    return sizes | ({"dy": (2, 3, *[6] * rank), "input_size": [shape]} if is_gradient else {"x": shape})


UPSAMPLINGS = {
    "linear1d": 1,
    "nearest1d": 1,
    "bicubic2d": 2,
    "bilinear2d": 2,
    "nearest2d": 2,
    "nearest3d": 3,
    "trilinear3d": 3,
}

# Where the guesses do not do: a shape for a tensor, and any other value in a list of its own.
SAMPLES = {
    **{
        f"{kind}_pad_{rank}d{suffix}": padded(rank, bool(suffix))
        for kind in ("reflection", "replication")
        for rank in (1, 2, 3)
        for suffix in ("", "_grad")
    },
    **{
        f"upsample_{kind}{suffix}": upsampled(rank, bool(suffix))
        for kind, rank in UPSAMPLINGS.items()
        for suffix in ("", "_grad")
    },
    "adaptive_max_pool2d": {"output_size": [(2, 3)]},
    "binary_cross_entropy_grad": {"grad_output": ()},
    "cross": {"input": (4, 3), "other": (4, 3)},
    "grid_sampler_2d_grad": {"grad": (2, 4, 3, 3), "input_x": NCHW, "grid": (2, 3, 3, 2)},
    "grid_sampler_3d_grad": {"grad": (2, 4, 3, 3, 3), "input_x": NCDHW, "grid": (2, 3, 3, 3, 3)},
    "group_norm": {"input": NCHW, "num_groups": [2], "weight": (4,), "bias": (4,)},
    "index_fill_scalar": {"index": (2,)},
    "index_fill_tensor": {"index": (2,), "value": ()},
    "layer_norm_ext": {"normalized_shape": [(4,)], "weight": (4,), "bias": (4,)},
    "masked_fill": {"value": ()},
    "mv": {"vec": (4,)},
    "nllloss": {"labels": (4,), "weight": (4,)},
    "nllloss_grad": {"loss_grad": (), "labels": (4,), "weight": (4,), "total_weight": ()},
    "adaptive_avg_pool2d_ext": {"output_size": [(2, 3)]},
    "batch_norm_elemt_grad": CHANNELS,
    "batch_norm_reduce_grad": CHANNELS,
    "cast": {"dtype": [ms.float16]},
    "col2im_ext": {"input": (2, 8, 9), "output_size": [(4, 4)], "kernel_size": [(2, 2)]},
    "col2im_grad": {"kernel_size": [(2, 3)]},
    "constant_pad_nd": {"padding": [(1, 2)]},
    "dot": {"input": (4,), "other": (4,)},
    "glu_grad": {"grads": (4, 2), "x": (4, 4)},
    "grid_sampler_2d": {"input_x": NCHW, "grid": (2, 3, 3, 2)},
    "grid_sampler_3d": {"input_x": NCDHW, "grid": (2, 3, 3, 3, 3)},
    "im2col_ext": {"kernel_size": [(2, 3)]},
    "prelu": {"weight": (4,)},
    "prelu_grad": {"weight": (4,)},
    "repeat": {"input": (4, 4), "repeats": [(2, 3)]},
    "rms_norm_grad": {"rstd": (4, 1), "gamma": (4,)},
    "index_select": {"index": (3,)},
    "inplace_fill_tensor": {"value": ()},
    "inplace_masked_fill_tensor": {"value": ()},
    "adaptive_avg_pool2d_grad_ext": {"grad_output": (2, 4, 2, 3), "x": NCHW},
    "add_layer_norm_grad": {"rstd": (4, 1), "mean": (4, 1), "gamma": (4,)},
    "swiglu_grad": {"grad_output": (4, 2), "input": (4, 4)},
    "moe_compute_expert_tokens": {"sorted_experts": (4,)},
    "moe_token_permute_grad": {"sorted_indices": (4,)},
}
