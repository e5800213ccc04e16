# A lit configuration for tests of Tiger programs. It is installed with its helper scripts, and
# both dtiger's own tests and users' load it; see "Testing your own programs" in docs/testing.md.
import os
import shlex
import shutil

import lit.formats

config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = {".tig", ".test", *config.suffixes}
config.excludes = {"Inputs", *config.excludes}
config.environment["PATH"] += os.pathsep + "/usr/lib/llvm-22/bin"  # For FileCheck.
config.environment.update(
    {name: value for name, value in os.environ.items() if name.startswith("TIGER_")}
)
compiler_path = shutil.which("dtiger", path=config.environment["PATH"])
if not compiler_path:
    lit_config.fatal("dtiger is not on the PATH")


def get_script_command(name: str) -> str:
    return "sh " + shlex.quote(os.path.join(os.path.dirname(os.path.realpath(__file__)), name))


config.substitutions += [
    ("%dtiger", shlex.quote(compiler_path)),
    # `%exits 5 COMMAND` fails unless the command exits with exactly that status.
    ("%exits", get_script_command("expect-exit-status.sh")),
    # `COMMAND 2>&1 | %verify %s` compares the diagnostics with the file's expected-error comments.
    ("%verify", get_script_command("verify-diagnostics.sh")),
    # `[INPUT |] %check-status 3 [FLAG...]` runs the test program in every mode, and compares all
    # its output with the CHECK lines. The first three are aliases for statuses 0 and 120.
    ("%check-program", "%check-status 0"),
    ("%check-backtrace", "env CHECK_BACKTRACE=1 %check-failure"),
    ("%check-failure", "%check-status 120"),
    ("%check-status", get_script_command("check-program.sh") + " %s %t"),
]
