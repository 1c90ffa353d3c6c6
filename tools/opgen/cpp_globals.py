"""The names that the C library takes, so that a namespace which a user chooses cannot have them.

They are those that C++17's standard headers bring in with glibc, which declares more than the others do.
"""

import re

from opgen.cpp_keywords import KEYWORDS

_MACRO = re.compile(
    r"(h_)?errno|std(in|out|err)|i386|linux|unix|math_errhandling|sched_priority|d_fileno|st_[acm]time"
    r"|h_addr|s6_addr\d*|sa_(handler|sigaction)|sigev_notify_\w+"
    r"|si_(addr\w*|arch|band|call_addr|fd|int|lower|overrun|pid|pkey|ptr|status|[su]time|syscall|timerid|uid"
    r"|upper|value)"
)

# Each also comes with an `f` or `l` for the other widths.
_MATH = frozenset(
    """
    acos acosh asin asinh atan atan2 atanh canonicalize cbrt ceil copysign cos cosh erf erfc exp exp10 exp2
    expm1 fabs fdim floor fma fmax fmaximum fmaximum_mag fmaximum_mag_num fmaximum_num fmaxmag fmin fminimum
    fminimum_mag fminimum_mag_num fminimum_num fminmag fmod frexp fromfp fromfpx getpayload hypot ilogb j0 j1
    jn ldexp lgamma llogb llrint llround log log10 log1p log2 logb lrint lround modf nan nearbyint nextafter
    nextdown nextup pow remainder remquo rint round roundeven scalbln scalbn setpayload setpayloadsig sin
    sincos sinh sqrt tan tanh tgamma totalorder totalordermag trunc ufromfp ufromfpx y0 y1 yn
    """.split()  # noqa: SIM905
)
# Some also come with an `_r`.
_OTHERS = frozenset(
    """
    FILE a64l abort abs access acct alarm aligned_alloc alloca arc4random arc4random_buf arc4random_uniform
    asctime asprintf at_quick_exit atexit atof atoi atol atoll basename bcmp bcopy bind_textdomain_codeset
    bindtextdomain brk bsearch btowc bzero c16rtomb c32rtomb c8rtomb calloc canonicalize_file_name chdir chown
    chroot clearenv clearerr clock clone close close_range closefrom confstr copy_file_range crypt ctermid
    ctime cuserid daddl daemon daylight dcgettext dcngettext ddivl dfmal dgettext difftime div dmull dngettext
    dprintf drand48 drand48_data drem dremf dreml dsqrtl dsubl dup dup2 dup3 duplocale dysize eaccess ecvt
    endusershell environ erand48 euidaccess execl execle execlp execv execve execveat execvp execvpe exit
    explicit_bzero faccessat fadd faddl fchdir fchown fchownat fclose fcloseall fcvt fd_mask fd_set fdatasync
    fdiv fdivl fdopen feclearexcept fedisableexcept feenableexcept fegetenv fegetexcept fegetexceptflag
    fegetmode fegetround feholdexcept feof feraiseexcept ferror fesetenv fesetexcept fesetexceptflag fesetmode
    fesetround fetestexcept fetestexceptflag feupdateenv fexecve fflush ffma ffmal ffs ffsl ffsll fgetc
    fgetpos fgetpos64 fgets fgetwc fgetws fileno finite finitef finitel flockfile fmaximum_mag_numf128
    fmaximum_mag_numf32 fmaximum_mag_numf32x fmaximum_mag_numf64 fmaximum_mag_numf64x fmaximum_magf128
    fmaximum_magf32 fmaximum_magf32x fmaximum_magf64 fmaximum_magf64x fmaximum_numf128 fmaximum_numf32
    fmaximum_numf32x fmaximum_numf64 fmaximum_numf64x fmemopen fminimum_mag_numf128 fminimum_mag_numf32
    fminimum_mag_numf32x fminimum_mag_numf64 fminimum_mag_numf64x fminimum_magf128 fminimum_magf32
    fminimum_magf32x fminimum_magf64 fminimum_magf64x fminimum_numf128 fminimum_numf32 fminimum_numf32x
    fminimum_numf64 fminimum_numf64x fmul fmull fopen fopen64 fopencookie fork fpathconf fprintf fputc fputs
    fputwc fputws fread free freelocale freopen freopen64 fscanf fseek fseeko fseeko64 fsetpos fsetpos64 fsqrt
    fsqrtl fsub fsubl fsync ftell ftello ftello64 ftruncate ftruncate64 ftrylockfile funlockfile fwide
    fwprintf fwrite fwscanf gamma gammaf gammal gcvt get_current_dir_name getc getchar getcpu getcwd getdate
    getdate_err getdelim getdomainname getdtablesize getegid getentropy getenv geteuid getgid getgroups
    gethostid gethostname getline getloadavg getlogin getopt getpagesize getpass getpgid getpgrp getpid
    getppid getpt getresgid getresuid getsid getsubopt gettext gettid getuid getusershell getw getwc getwchar
    getwd gmtime grantpt group_member gsignal imaxabs imaxdiv index initstate isalnum isalpha isascii isatty
    isblank iscanonical iscntrl isctype isdigit iseqsig isgraph isinff isinfl islower isnanf isnanl isprint
    ispunct issignaling isspace isupper iswalnum iswalpha iswblank iswcntrl iswctype iswdigit iswgraph
    iswlower iswprint iswpunct iswspace iswupper iswxdigit isxdigit iszero itimerspec jmp_buf jrand48 kill
    killpg l64a labs lchown lcong48 lconv ldiv link linkat llabs lldiv localeconv localtime lockf longjmp
    lrand48 lseek lseek64 malloc mblen mbrlen mbrtoc16 mbrtoc32 mbrtoc8 mbrtowc mbsinit mbsnrtowcs mbsrtowcs
    mbstowcs mbtowc memccpy memchr memcmp memcpy memfrob memmem memmove mempcpy memrchr memset mkdtemp
    mkostemp mkostemp64 mkostemps mkostemps64 mkstemp mkstemp64 mkstemps mkstemps64 mktemp mktime mrand48
    nanosleep newlocale nexttoward nexttowardf nexttowardl ngettext nice nrand48 obstack obstack_printf
    obstack_vprintf on_exit open_memstream open_wmemstream optarg opterr optind optopt pathconf pause pclose
    perror pipe pipe2 popen pread pread64 printf profil program_invocation_name program_invocation_short_name
    pselect psiginfo psignal ptsname putc putchar putenv puts putw putwc putwchar pwrite pwrite64 qecvt qfcvt
    qgcvt qsort quick_exit raise rand random random_data rawmemchr read readlink readlinkat realloc
    reallocarray realpath remove rename renameat renameat2 revoke rewind rindex rmdir rpmatch sbrk scalb
    scalbf scalbl scanf secure_getenv seed48 select setbuf setbuffer setdomainname setegid setenv seteuid
    setgid sethostid sethostname setjmp setlinebuf setlocale setlogin setns setpgid setpgrp setregid setresgid
    setresuid setreuid setsid setstate setuid setusershell setvbuf sigabbrev_np sigaction sigaddset
    sigaltstack sigandset sigblock sigcontext sigdelset sigdescr_np sigemptyset sigevent sigfillset siggetmask
    sighold sigignore siginterrupt sigisemptyset sigismember sigjmp_buf siglongjmp signal signgam significand
    significandf significandl sigorset sigpause sigpending sigprocmask sigqueue sigrelse sigreturn sigset
    sigsetmask sigstack sigsuspend sigtimedwait sigval sigwait sigwaitinfo sleep snprintf sprintf srand
    srand48 srandom sscanf ssignal stpcpy stpncpy strcasecmp strcasestr strcat strchr strchrnul strcmp strcoll
    strcpy strcspn strdup strerror strerrordesc_np strerrorname_np strfromd strfromf strfroml strfry strftime
    strlen strncasecmp strncat strncmp strncpy strndup strnlen strpbrk strptime strrchr strsep strsignal
    strspn strstr strtod strtof strtoimax strtok strtol strtold strtoll strtoq strtoul strtoull strtoumax
    strtouq strverscmp strxfrm swab swprintf swscanf symlink symlinkat sync syncfs syscall sysconf system
    sysv_signal tcgetpgrp tcsetpgrp tempnam textdomain tgkill time timegm timelocal timespec timespec_get
    timespec_getres timeval timex timezone tm tmpfile tmpfile64 tmpnam toascii tolower toupper towctrans
    towlower towupper truncate truncate64 ttyname ttyslot tzname tzset u_char u_int u_long u_short ualarm uint
    ulong ungetc ungetwc unlink unlinkat unlockpt unsetenv unshare uselocale ushort usleep va_list valloc
    vasprintf vdprintf vfork vfprintf vfscanf vfwprintf vfwscanf vhangup vprintf vscanf vsnprintf vsprintf
    vsscanf vswprintf vswscanf vwprintf vwscanf wcpcpy wcpncpy wcrtomb wcscasecmp wcscat wcschr wcschrnul
    wcscmp wcscoll wcscpy wcscspn wcsdup wcsftime wcslen wcsncasecmp wcsncat wcsncmp wcsncpy wcsnlen
    wcsnrtombs wcspbrk wcsrchr wcsrtombs wcsspn wcsstr wcstod wcstof wcstoimax wcstok wcstol wcstold wcstoll
    wcstombs wcstoq wcstoul wcstoull wcstoumax wcstouq wcswcs wcswidth wcsxfrm wctob wctomb wctrans wctype
    wcwidth wmemchr wmemcmp wmemcpy wmemmove wmempcpy wmemset wprintf write wscanf
    """.split()  # noqa: SIM905
)
_FAMILIES = re.compile(
    r"pthread_\w+|posix_(memalign|openpt)|sched_([gs]et\w+|param|rr_get_interval|yield)"
    r"|clock_(\w+time|get\w+|nanosleep)|timer_(create|delete|[gs]ettime|getoverrun)"
    r"|\w+_(t|unlocked)|(wc|str|is|to)\w+_l|[a-z0-9]+f(32|64|128)x?(_r)?|_[A-Z_]\w*|main"
    r"|_(exit|(set|long)jmp|to(lower|upper)|(libc|pthread)_\w+|(fp|fpx|xmm)reg|(fp|x|ymmh_)state|fpx_sw_bytes)"
    r"|_xsave_hdr"
    r"|(PRI|SCN)[diouxX](\d+|MAX|PTR|(FAST|LEAST)\d+)|SNAN(F|L|F\d+X?)?|MAXFLOAT|NGREG|NSIG|NZERO|MINSIGSTKSZ"
    r"|SIG(ABRT|ALRM|BUS|CHLD|CLD|CONT|FPE|HUP|ILL|INT|IOT?|KILL|PIPE|POLL|PROF|PWR|QUIT|RTM(IN|AX)|SEGV"
    r"|STKFLT|STKSZ|STOP|SYS|TERM|TRAP|TSTP|TTIN|TTOU|URG|USR[12]|VTALRM|WINCH|XCPU|XFSZ)"
)


def is_macro(name: str) -> bool:
    """Whether it is a macro that is not spelt like one, and so breaks code in any scope."""
    return bool(_MACRO.fullmatch(name))


def is_global_name(name: str) -> bool:
    """Whether a global namespace cannot have it. Most macros in capitals are for the caller to judge."""
    stem = name.removesuffix("_r")
    is_math = stem in _MATH or (stem.endswith(("f", "l")) and stem[:-1] in _MATH)
    is_other = name in _OTHERS or stem in _OTHERS or bool(_FAMILIES.fullmatch(name))
    return is_math or is_other or name in KEYWORDS or is_macro(name)
