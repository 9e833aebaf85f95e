//! No file is lost: not to a slip on the command line, a failing disk or an interrupt.

use std::fs::{self, File};

use crate::support::command::{Ran, Scratch, words};
use crate::support::{Outcome, Trial, maps, trials};

pub fn all() -> Vec<Trial> {
    let all = trials![
        an_image_is_replaced_only_by_its_own_kind,
        an_output_that_is_any_input_is_a_wrong_call,
        a_late_disk_error_leaves_the_old_file,
        an_input_that_changes_is_an_error,
    ];
    #[cfg(unix)]
    let all = crate::support::joined([all, unix::all()]);
    all
}

fn an_image_is_replaced_only_by_its_own_kind() -> Outcome {
    let scratch = Scratch::new();
    scratch.run(&words("convert sky.hdr --to=panorama -o a.exr"));
    scratch.write(
        "photo.png",
        fs::read(crate::support::in_project("tests/read/cases/hlg.png")).unwrap(),
    );
    scratch.write("sky.webp", b"RIFF\0\0\0\0WEBPVP8 ");
    scratch.write("sky.tga", [0, 0, 2]);
    scratch.write("sky.env", b"\x86\x16\x87\x96\xf6\xd6\x96\x36{}");
    scratch.write("wide.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x04\x20\0\0\x02\x10");
    for (line, image) in [
        ("cdf -o a.exr sky.hdr", "a.exr"),
        ("--format json -o a.exr sky.hdr", "a.exr"),
        ("--format json -o missing/../a.exr sky.hdr", "a.exr"),
        ("-o x.sh9 --depfile a.exr sky.hdr", "a.exr"),
        ("lights --count=2 --format=json -o sky.webp sky.hdr", "sky.webp"),
        ("cdf -o sky.tga sky.hdr", "sky.tga"),
        ("convert --to=cross --format=hdr -o a.exr sky.hdr", "a.exr"),
        ("preview -o photo.png sky.hdr", "photo.png"),
        ("preview -o wide.png sky.hdr", "wide.png"),
        ("cdf -o sky.env sky.hdr", "sky.env"),
    ] {
        let before = scratch.read(image);
        scratch.fail(&words(line), 2, &[image, "--force"]);
        assert_eq!(scratch.read(image), before);
        scratch.run(&words(&format!("{line} --force")));
        assert_ne!(scratch.read(image), before);
        // What shbake wrote, it may write again.
        if image != "sky.tga" {
            scratch.run(&words(line));
        }
        scratch.write(image, before);
    }
    scratch.run(&words("convert sky.hdr --to=cross -o a.exr"));
    Ok(())
}

fn an_output_that_is_any_input_is_a_wrong_call() -> Outcome {
    let scratch = Scratch::new();
    scratch.run(&words("sky.hdr -o out/sky.sh9"));
    scratch.write("list.txt", "sky.hdr");
    scratch.write_faces("cube");
    fs::hard_link(scratch.path("out/sky.sh9"), scratch.path("stored.sh9")).unwrap();
    let before = scratch.read("out/sky.sh9");
    for (line, cause) in [
        ("sky.hdr stored.sh9 --exposure=1 --out-dir=out", "also an input"),
        ("sky.hdr cube --out-dir=new --depfile=cube/px.hdr", "also an input"),
        ("@list.txt -o list.txt", "also an input"),
        ("sky.hdr --format=sh9 -o new/../sky.hdr", "also an input"),
        ("sky.hdr -o a.json -o new/../a.json", "written twice"),
        ("sky.hdr -o stored.sh9 -o out/sky.sh9", "written twice"),
    ] {
        scratch.fail(&words(&format!("{line} --force")), 2, &[cause]);
    }
    let mut command = scratch.command(&words("- --exposure=1 -o out/sky.sh9"));
    command.stdin(File::open(scratch.path("out/sky.sh9")).unwrap());
    Ran::expect(&mut command, 2).said(&["standard input"]);
    let mut command = scratch.command(&["stored.sh9"]);
    command.stdout(File::options().append(true).open(scratch.path("out/sky.sh9")).unwrap());
    Ran::expect(&mut command, 2).said(&["standard output"]);
    assert_eq!(scratch.read("out/sky.sh9"), before);
    Ok(())
}

fn a_late_disk_error_leaves_the_old_file() -> Outcome {
    let scratch = Scratch::new();
    scratch.write("a.sh9", "old");
    scratch.write("b.json", "old");
    for (call, good_calls) in [("fsync", 0), ("fsync", 1), ("close", 0), ("close", 1)] {
        let mut command = scratch.with_fault("sky.hdr -o a.sh9 -o b.json", call, good_calls)?;
        Ran::expect(&mut command, 1).said(&["cannot write", "free some space"]);
        assert_eq!(["a.sh9", "b.json"].map(|name| scratch.read(name)), [b"old"; 2]);
        assert_eq!(scratch.list("."), ["a.sh9", "b.json", "sky.hdr"]);
    }
    Ok(())
}

fn an_input_that_changes_is_an_error() -> Outcome {
    let scratch = Scratch::new();
    scratch.write("other.hdr", maps::radiance(1024, 512, 2));
    let overwrite = "dd if=other.hdr of=big.hdr conv=notrunc status=none";
    let keeping_the_time = format!("touch -r big.hdr time && {overwrite} && touch -r time big.hdr");
    // A new file that takes the name leaves the one that is open as it was.
    let replace = "cp other.hdr new.hdr && mv new.hdr big.hdr";
    for (rewrite, status) in
        [(overwrite, 1), (&keeping_the_time, 1), (": > big.hdr", 1), (replace, 0)]
    {
        scratch.write("big.hdr", maps::radiance(1024, 512, 1));
        let whole = scratch.run(&["big.hdr"]).stdout;
        let ran = Ran::expect(
            scratch.with_fault("big.hdr --threads=1", "rewrite", 0)?.env("REWRITE", rewrite),
            status,
        );
        if status == 0 { assert_eq!(ran.stdout, whole) } else { ran.said(&["big.hdr", "changed"]) }
    }
    Ok(())
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    use super::*;
    use crate::support::Skip;
    use crate::support::command::binary;

    pub fn all() -> Vec<Trial> {
        trials![links_do_not_hide_a_clash, owners_and_permissions_are_respected]
    }

    fn links_do_not_hide_a_clash() -> Outcome {
        let scratch = Scratch::new();
        symlink("a.json", scratch.path("dangling.json")).unwrap();
        symlink(".", scratch.path("here")).unwrap();
        symlink("circle.json", scratch.path("circle.json")).unwrap();
        scratch.fail(&words("sky.hdr -o a.json -o dangling.json"), 2, &["written twice"]);
        scratch.fail(&words("sky.hdr -o a.json -o here/here/a.json"), 2, &["written twice"]);
        scratch.fail(
            &words("sky.hdr --format=json --force -o here/sky.hdr"),
            2,
            &["also an input"],
        );
        scratch.fail(&words("sky.hdr -o circle.json"), 1, &["circle"]);
        Ok(())
    }

    fn owners_and_permissions_are_respected() -> Outcome {
        const USER: u32 = 54321;
        let scratch = Scratch::new();
        let give = |name: &str, owner, group, mode| {
            scratch.write(name, "old");
            fs::set_permissions(scratch.path(name), fs::Permissions::from_mode(mode)).unwrap();
            chown(scratch.path(name), Some(owner), Some(group))
        };
        let status = |name: &str| {
            let file = fs::metadata(scratch.path(name)).unwrap();
            (file.uid(), file.gid(), file.mode() & 0o7777)
        };
        give("theirs.sh9", 1234, 5678, 0o640).map_err(|_| Skip::Missing("root".into()))?;
        scratch.run(&words("sky.hdr -o theirs.sh9"));
        assert_eq!(status("theirs.sh9"), (1234, 5678, 0o640));

        fs::set_permissions(scratch.path(""), fs::Permissions::from_mode(0o777)).unwrap();
        // Another user may not be able to reach the build folder.
        Ran::expect(Command::new("cp").arg(binary()).arg(scratch.path("shbake")), 0);
        let as_user = |output: &str, status| {
            let mut command = Command::new(scratch.path("shbake"));
            command.args(["sky.hdr", "-o", output]).current_dir(scratch.path(""));
            Ran::expect(command.uid(USER).gid(USER), status)
        };
        give("closed.sh9", 1234, 5678, 0o644).unwrap();
        as_user("closed.sh9", 1).said(&["closed.sh9", "Permission denied"]);
        assert_eq!(scratch.read("closed.sh9"), b"old");
        give("shared.sh9", 1234, USER, 0o660).unwrap();
        as_user("shared.sh9", 0);
        assert_eq!(status("shared.sh9"), (USER, USER, 0o660));
        give("private.sh9", USER, 5678, 0o660).unwrap();
        as_user("private.sh9", 0);
        assert_eq!(status("private.sh9"), (USER, USER, 0o600));
        Ok(())
    }
}
