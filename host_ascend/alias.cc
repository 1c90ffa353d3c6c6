// A library that has no symbols of its own, and brings in the stand-in under each of CANN's other names.
extern "C" int aclInit();

__attribute__((used)) static const auto kKeepsTheDependency = &aclInit;
