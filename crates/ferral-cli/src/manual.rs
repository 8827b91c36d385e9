//! The man pages and shell completions, made from the definition of the arguments.

use super::Arguments;
use clap::CommandFactory;
use clap_complete::Shell;
use std::path::Path;
use std::{fs, io};

const COMPLETIONS: [(Shell, &str, &str); 3] = [
    (Shell::Bash, "bash-completion/completions", "ferral"),
    (Shell::Zsh, "zsh/site-functions", "_ferral"),
    (Shell::Fish, "fish/vendor_completions.d", "ferral.fish"),
];

pub fn write(share: &Path) -> io::Result<()> {
    let pages = share.join("man/man1");
    fs::create_dir_all(&pages)?;
    clap_mangen::generate_to(Arguments::command(), pages)?;
    for (shell, folder, name) in COMPLETIONS {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Arguments::command(), "ferral", &mut script);
        fs::create_dir_all(share.join(folder))?;
        fs::write(share.join(folder).join(name), script)?;
    }
    Ok(())
}
