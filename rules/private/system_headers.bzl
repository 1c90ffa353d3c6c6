"""Finds the system headers that a precompiled header may hold."""

visibility("//...")

# Between them, these include the rest.
_CXX = """
    algorithm any array atomic bitset cassert cctype cerrno cfenv cfloat charconv chrono cinttypes ciso646 climits clocale
    cmath codecvt complex condition_variable csetjmp csignal cstdarg cstddef cstdint cstdio cstdlib cstring ctime cuchar
    cwchar cwctype cxxabi.h deque exception filesystem forward_list fstream functional future initializer_list iomanip ios
    iosfwd iostream istream iterator limits list locale map memory memory_resource mutex new numeric optional ostream queue
    random ratio regex scoped_allocator set shared_mutex sstream stack stdexcept streambuf string string_view system_error
    thread tuple type_traits typeindex typeinfo unordered_map unordered_set utility valarray variant vector version
"""
_C_AND_POSIX = """
    arpa/inet.h assert.h ctype.h dirent.h dlfcn.h errno.h execinfo.h fcntl.h float.h inttypes.h libgen.h limits.h malloc.h
    math.h memory.h netdb.h poll.h pthread.h pwd.h sched.h semaphore.h signal.h stdarg.h stdbool.h stddef.h stdint.h
    stdio.h stdlib.h string.h sys/file.h sys/mman.h sys/prctl.h sys/resource.h sys/socket.h sys/stat.h sys/syscall.h
    sys/time.h sys/types.h sys/wait.h time.h unistd.h wchar.h
"""

# Which files they include depends on the standard, on libstdc++'s ABI and on optimisation.
_MODES = [["-std=c++17", "-D_GLIBCXX_USE_CXX11_ABI=0"], ["-std=c++2b", "-O2", "-D_FORTIFY_SOURCE=1"]]

def system_headers(rctx, compiler):
    """Lists the files of the C++, C and POSIX libraries' headers.

    Args:
      rctx: The repository context.
      compiler: The path of its driver.

    Returns:
      A sorted list of absolute paths.
    """
    names = [name for name in (_CXX + _C_AND_POSIX).replace("\n", " ").split(" ") if name]
    rctx.file("headers.cc", "".join(["#if __has_include(<{0}>)\n#include <{0}>\n#endif\n".format(name) for name in names]))

    # Bazel's own toolchain takes such options as -stdlib from here.
    options = [option for option in (rctx.getenv("BAZEL_CXXOPTS") or "").split(":") if option]
    files = {}
    for mode in _MODES:
        listing = rctx.execute([compiler] + options + mode + ["-xc++", "-M", "-H", "headers.cc"]).stderr
        lines = [line.lstrip(".").removeprefix(" ") for line in listing.splitlines() if line.startswith(".")]
        files.update([(line, None) for line in lines if line.startswith("/")])
    return sorted(files)
