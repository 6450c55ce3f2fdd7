//! A revision's build equals a fresh build of it, whatever was built before.

use super::Checkout;
use crate::fixture::count;

/// Each file with `N` for its number. The compiler adds them up, each in a digit of its own.
const PARTS: [(&str, &str); 5] = [
    (
        "compiler.c",
        "#include \"header.h\"\n#include \"made.h\"\nint instructions(void) { return 100000 + N + HEADER + MADE; }",
    ),
    ("header.h", "#define HEADER N0"),
    ("generate.py", "import table\nprint('#define MADE', N00 + table.VALUE)"),
    ("table.py", "VALUE = N000"),
    (
        "Makefile",
        "CFLAGS = -DEXTRA=N0000\n$(B)/count: compiler.c main.c $(B)/made.h\n\tcc $(CFLAGS) -I$(B) -o $@ compiler.c main.c\n$(B)/made.h: generate.py\n\tpython3 generate.py > $@\n",
    ),
];

const MAIN: &str = r#"#include <stdio.h>
int instructions(void);
int main(int count, char **words) { printf("%s - FS shader: %d inst\n", words[1], instructions() + EXTRA); }"#;

const COMPILERS: &str = r#"version = 1
[compilers.made]
repository = "."
build = [["make", "-C", "{worktree}", "B={build}"], ["cp", "{build}/count", "{install}"]]
command = ["{install}/count", "{}"]"#;

#[test]
#[ignore = "needs meson, ninja, make and cc"]
fn revisions_that_are_built_in_any_order_give_their_own_results() {
    for (seed, compiler) in
        [(1, "--target v3d:default"), (2, "--set compiler=made"), (3, "--target v3d:default")]
    {
        let (checkout, mut random) = (Checkout::new(), fastrand::Rng::with_seed(seed));
        checkout.write("mesa/main.c", MAIN);
        checkout.write("mesa/shaderstat.toml", COMPILERS);
        let made = "custom_target(input : 'generate.py', output : 'made.h', capture : true, command : ['python3', '@INPUT@'])";
        checkout.shell(&format!("sed -i \"s/'compiler.c',/&{made},/; s/'1.0')/'1.0', default_options : ['extra=0'])/\" meson.build"));
        let (mut digits, mut revisions) = ([1; PARTS.len()], Vec::new());
        for part in 0..=PARTS.len() {
            digits[part % PARTS.len()] = random.u64(2..10);
            for ((name, text), digit) in PARTS.iter().zip(digits) {
                checkout.write(&format!("mesa/{name}"), text.replace('N', &digit.to_string()));
            }
            let commit = format!(
                "sed -i 's/extra=[0-9]*/extra={}0000/' meson.build; git add .; git commit -qm Edit --allow-empty; git rev-parse HEAD",
                digits[4]
            );
            revisions.push((
                checkout.shell(&commit),
                digits.iter().rev().fold(1, |sum, digit| 10 * sum + digit),
            ));
        }
        // In their own order each edit is alone, and so no other can hide a stale product.
        if seed > 1 {
            random.shuffle(&mut revisions);
        }
        for (commit, expected) in revisions {
            checkout.inside(
                &format!("run ../shaders {compiler} --set rev={commit} -o ../out.jsonl"),
                0,
            );
            assert_eq!(
                count(&checkout.table("out.jsonl").rows().next().unwrap(), "inst"),
                expected,
                "seed {seed}"
            );
        }
    }
}
