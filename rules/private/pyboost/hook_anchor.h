// Included ahead of each hand-written source. The library's register function calls this, so the linker takes
// the object out of its archive even if all that it does is register a kernel from a static initialiser.
extern "C" [[gnu::weak]] void OPGEN_HOOK_ANCHOR();
extern "C" void OPGEN_HOOK_ANCHOR() {}
