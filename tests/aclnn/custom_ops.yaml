# By op of ms_custom_ops: the entry that passes its kernel what that package's hand-written launch does.
apply_rotary_pos_emb_cops: aclnnApplyRotaryPosEmbV2(query, key, cos, sin, int64_t(LayoutNumber(layout)), rotary_mode)
apply_rotary_pos_emb_ms: aclnnApplyRotaryPosEmbMS(query, key, cos, sin, layout, rotary_mode)
batch_matmul: aclnnBatchMatMul(x1, x2, y, int8_t(cube_math_type))
fused_add_topk_div_moe: aclnnFusedAddTopkDivMoeMS(logits, bias, weight, indices)
grid_sample: aclnnGridSampleMS(input, grid, output)
kv_rmsnorm_rope_cache: aclnnKvRmsNormRopeCache(kv, gamma, cos, sin, index, k_cache, ckv_cache, k_rope_scale, c_kv_scale,
  k_rope_offset, c_kv_offset, double(epsilon), string(CacheMode(cache_mode)), is_output_kv, k_rope_out, c_kv_out)
lightning_indexer: aclnnLightningIndexer(query, key, weights, actual_seq_lengths_query, actual_seq_lengths_key,
  block_table, layout_query, layout_key, sparse_count, sparse_mode, sparse_indices)
matmul_batch_invariant: aclnnMatmulBatchInvariant(x1, x2, y, int8_t(cube_math_type))
reduce_sum_batch_invariant: aclnnReduceSumBatchInvariant(input, dims, keep_dims, output_dtype, out)
reshape_and_cache_npd: aclnnReshapeAndCacheNpd(key, value, key_cache, value_cache, slot_mapping,
  aclIntArray(actual_seq_qlen), aclIntArray(actual_seq_kvlen), block_tbl, kv_cache_layout, key_value_layout, out_key,
  out_value)
scatter_nd_update: aclnnScatterNdUpdate(input, indices, updates)
sparse_flash_attention: aclnnSparseFlashAttention(query, key, value, sparse_indices, block_table,
  actual_seq_lengths_query, actual_seq_lengths_kv, query_rope, key_rope, double(scale_value), sparse_block_size,
  string(QueryLayout(layout_query)), string(KeyLayout(layout_kv)), sparse_mode, attention_out)
unpad_fa_npd: aclnnUnpadFaNpd(query, key, value, attn_mask, aclIntArray(actual_seq_qlen), aclIntArray(actual_seq_kvlen),
  head_num, double(scale_value), q_input_layout, kv_input_layout, block_size, attention_out)
