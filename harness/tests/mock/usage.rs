//! Mistakes are refused before any shader is compiled.

use crate::fixture::{Fixture, assert_contains};

crate::tests![mistakes_are_refused_before_any_work];

/// Each line has arguments, then `=>` and part of the message.
const MISTAKES: &str = "\
run shaders --set colour=red => unknown option `colour`; the options are: extra
compare shaders --after colour=red => unknown option `colour`; the options are: extra
run shaders --set extra => a setting is KEY=VALUE
run shaders --target small --set target=large => not with both
run shaders --shard 0/2 => with I from 1 to N
run shaders --shard 3/2 => with I from 1 to N
run shaders --set compiler=gcc => unknown compiler `gcc`; the compilers are: builtin
run shaders --set env.=1 => env. needs a name
run shaders --set compiler=builtin --set results=a.txt => either compiler= or results=
compare shaders --before results=a.txt --before extra=1 => extra= cannot apply
compare shaders --before results=a.txt => cannot read a.txt
compare shaders --before results=a.txt --save-after ./a.txt => would overwrite the results in a.txt
compare shaders --before results=a.csv -o a.csv => would overwrite the results in a.csv
compare shaders --before results=a.txt --shard 1/2 => merge the shards
compare shaders --before results=a.txt --target small --target large => one --target with results=
compare shaders --before rev=main => a git checkout of shaderstat
compare shaders --before 'command=cc {}' --before rev=main => rev= needs a compiler
run shaders --set command=cc => a command needs {}
run shaders --set 'command=cc {}' => a command has no option `log`
run shaders -j0 => 1..=1024
compare shaders --after extra=1 --preview 1 --gate => cannot be used with
compare shaders --after extra=1 --preview 1 --policy a.toml => cannot be used with
compare shaders --preview 1 --expect-same-code => cannot be used with
compare shaders --preview 1 --save-before a.jsonl => cannot be used with
compare shaders --preview 1 --save-after a.txt => cannot be used with
compare shaders --preview 1 --format junit => only plain text
compare shaders --preview 1 -o a.txt -o a.html => only plain text
run shaders --timeout 0 => seconds above zero
run shaders --memory-limit 500 => cannot start the compiler: the compiler took more than 500 bytes
run shaders --filter [ => unclosed character class
run shaders --filter * --filter 00 => '00' matches no shader; it must match a whole name, such as shaders/00.spv
run nowhere => nowhere: no such file or folder
run empty => empty: no shaders in it
run shaders -o a.xyz => cannot tell how to save a.xyz
run shaders -o nowhere/a.txt => cannot write nowhere/a.txt
compare shaders -o nowhere/a.txt => cannot write nowhere/a.txt
compare shaders -o empty => cannot write empty: it is a folder
compare shaders --save-after nowhere/a.txt => cannot write nowhere/a.txt
compare shaders --save-before a.txt --save-after empty/../a.txt => two outputs would go to
compare shaders -o a.txt --save-after a.txt => two outputs would go to a.txt
compare shaders --target small --target small => --target small is given twice
compare shaders --target small --target large --save-after a.txt => one --target at a time
compare shaders --target small --target large --after target=small => a target of its own";

fn mistakes_are_refused_before_any_work() {
    let fixture = Fixture::new(&["main"]);
    std::fs::create_dir(fixture.path("empty")).unwrap();
    for line in MISTAKES.lines() {
        let (arguments, message) = line.split_once(" => ").unwrap();
        let (stdout, stderr) = fixture.run(&format!("{arguments} --set log=log"), 2);
        assert_contains(&stderr, message);
        assert_eq!(stdout, "", "{arguments}");
        assert!(fixture.logged().is_empty(), "{arguments}");
        assert_eq!(fixture.outputs(), ["empty"], "{arguments}");
    }
}
