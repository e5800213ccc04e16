# Configures lit for the tests under test/. CMake supplies the paths: run `lit build/test`.
import os
import shlex

config.name = "dtiger"
config.suffixes = [".ll"]
config.excludes = ["scripts", "unit"]
config.test_source_root = os.path.join(config.source_dir, "test")
config.test_exec_root = os.path.join(config.build_dir, "test")

bin_directory = os.path.join(config.build_dir, "bin")
config.environment["PATH"] = os.pathsep.join(
    [bin_directory, config.llvm_tools_dir, config.environment["PATH"]]
)
for name, value in os.environ.items():
    if name.startswith(("ASAN_", "UBSAN_", "LLVM_PROFILE_")):
        config.environment[name] = value

# With `--param target=TRIPLE`, programs are compiled for that target and run under QEMU.
if target := lit_config.params.get("target"):
    config.test_exec_root = os.path.join(config.test_exec_root, target)
    config.available_features.update(["emulated", target.split("-")[0]])
    config.environment.update(DTIGER=os.path.join(bin_directory, "dtiger"), DTIGER_TARGET=target)
    wrapper_directory = os.path.join(config.test_source_root, "scripts", "emulated")
    config.environment["PATH"] = wrapper_directory + os.pathsep + config.environment["PATH"]

# AddressSanitizer reserves terabytes of address space, so it cannot run under `ulimit -v`.
if "-fsanitize=address" in config.compiler_flags:
    config.available_features.add("asan")


def get_script_command(name: str) -> str:
    return "sh " + shlex.quote(os.path.join(config.test_source_root, "scripts", name))


config.substitutions += [
    ("%gdb", "gdb -batch -nx"),
    ("%root", shlex.quote(config.source_dir)),
    ("%build", shlex.quote(config.build_dir)),
    # `%check-heap-limit 2M -O0 -O2` runs the test program within that heap at those levels.
    ("%check-heap-limit", get_script_command("check-heap-limit.sh") + " %s %t"),
]

# Adds %dtiger, %exits, %verify and %check-program, which users' tests have too.
lit_config.load_config(config, os.path.join(config.test_source_root, "scripts", "lit.cfg.py"))
