//! The `shbake` command.

fn main() -> std::process::ExitCode {
    shbake::cli::main(std::env::args_os().collect()).into()
}
