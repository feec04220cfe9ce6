"""The system calls that confined code may make. Any other fails with EPERM.

Missing on purpose are those that start a program or a process, open a socket, make a link, leave the process
group, raise the priority, or take memory or disk that no limit counts.
"""

import errno
import fcntl
import mmap
import os
import socket
import stat
import termios

import pyseccomp as seccomp

FREE = """
    read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek close dup dup2 dup3
    fsync fdatasync ftruncate flock pipe pipe2 eventfd2 sendto recvfrom getsockname
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir fchdir rename renameat renameat2 unlink unlinkat rmdir
    brk munmap mremap mprotect madvise futex set_robust_list rseq membarrier sched_yield sched_getaffinity
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigtimedwait sigaltstack restart_syscall pause alarm setitimer
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage getrandom
    getpid getppid gettid getuid geteuid getgid getegid getcpu getrlimit uname sysinfo exit exit_group
"""
WITHOUT_EFFECT = "chmod fchmod fchmodat utimensat umask"
"""Landlock doesn't guard these. They report success, so that `shutil.copy` works."""
ABSENT = {"clone3": errno.ENOSYS, "sendfile": errno.ENOSYS, "listxattr": errno.ENOTSUP}
"""With these errors, libraries take another way."""

CLONE_THREAD = 0x10000
CLONE_NAMESPACES = 0x7E020000
SOCKET_TYPE = 0xF
# Not F_SETOWN, which would send signals to another process.
FILE_CONTROLS = "F_DUPFD F_DUPFD_CLOEXEC F_GETFD F_SETFD F_GETFL F_SETFL F_GETLK F_SETLK F_SETLKW"
DEVICE_CONTROLS = "FIOCLEX FIONCLEX FIONBIO FIONREAD TCGETS TIOCGWINSZ"


def restrict_calls() -> None:
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: seccomp.Arg) -> None:
        rules.add_rule(seccomp.ALLOW, name, *conditions)

    for name in FREE.split():
        allow(name)
    for name, error in (dict.fromkeys(WITHOUT_EFFECT.split(), 0) | ABSENT).items():
        rules.add_rule(seccomp.ERRNO(error), name)
    for control in FILE_CONTROLS.split():
        allow("fcntl", _equal(1, getattr(fcntl, control)))
    for control in DEVICE_CONTROLS.split():
        allow("ioctl", _equal(1, getattr(termios, control)))
    for name, flags in (("open", 1), ("openat", 2)):
        # Before Linux 6.2, Landlock lets a file that is opened for reading be truncated.
        allow(name, _masked(flags, os.O_TRUNC, 0))
        allow(name, _masked(flags, os.O_ACCMODE, os.O_WRONLY))
        allow(name, _masked(flags, os.O_ACCMODE, os.O_RDWR))
    for name, mode in (("mkdir", 1), ("mkdirat", 2)):  # The warden must be able to look inside.
        allow(name, _masked(mode, stat.S_IRWXU, stat.S_IRWXU))
    for name in ("kill", "tgkill"):
        allow(name, _equal(0, os.getpid()))
    allow("prlimit64", _equal(0, 0))
    # Threads share the one address space, so its limit is a limit on the total.
    allow("clone", _masked(0, CLONE_THREAD | CLONE_NAMESPACES, CLONE_THREAD))
    # Shared pages outlive their mapping, and writes to them aren't always counted. Nor is a read-only
    # mapping safe, as `mprotect` can make it writable.
    allow("mmap", _masked(3, mmap.MAP_SHARED, 0))
    # For asyncio. A pair of streams can't be pointed anywhere else.
    allow("socketpair", _equal(0, socket.AF_UNIX), _masked(1, SOCKET_TYPE, socket.SOCK_STREAM))
    rules.load()


def _equal(argument: int, value: int) -> seccomp.Arg:
    return seccomp.Arg(argument, seccomp.EQ, value)


def _masked(argument: int, mask: int, value: int) -> seccomp.Arg:
    return seccomp.Arg(argument, seccomp.MASKED_EQ, mask, value)
