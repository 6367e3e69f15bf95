[package]
name = "{{name}}"
version.workspace = true
edition.workspace = true
publish.workspace = true

[package.metadata.judge]
# site = "codeforces"
time-limit = 2
# memory-limit = 256
# float-tolerance = 1e-6
# checker = "tokens"
# checker = "by-eye" # Several answers are right, and you compare them yourself.

[dependencies]
cp_io.workspace = true

[dev-dependencies]
assert_cmd.workspace = true
cp_tools.workspace = true
