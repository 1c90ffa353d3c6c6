/* MindSpore's headers export their Ascend templates, which would keep a source's Ascend code in the library that
   must load without CANN. */
{
  local: *6ascend*;
};
