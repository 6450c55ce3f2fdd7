//! Reading manifests, and building from archives that are already in the cache.

use std::fs;

use flate2::{Compression, write::GzEncoder};
use sha2::{Digest, Sha256};
use shaderstat_corpora::{Corpus, Error, FetchStep, Fetched, Manifest};

use crate::{fixture::*, shader_test::PROGRAM};

const MANIFEST: &str = include_str!("samples/manifest-v1.toml");
const SHADER: &str = "#import glow\n@fragment fn MAIN() -> @location(0) f32 { return glow(TINT); }";
const LIBRARY: &str =
    "fn glow(x: f32) -> f32 {\n#ifdef GLOW\nreturn x * 8.0;\n#else\nreturn x;\n#endif\n}";
const FILES: [(&str, &str); 3] = [
    ("top/shaders/a.wgsl", SHADER),
    ("top/shaders/copy.wgsl", SHADER),
    ("top/shaders/lib/glow.wgsl", LIBRARY),
];

fn header(path: &str, size: u64) -> tar::Header {
    let mut header = tar::Header::new_gnu();
    // The library's own setter refuses the paths that are under test.
    header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
    header.set_size(size);
    header.set_cksum();
    header
}

/// Fetches from a package of `FILES` and one more entry, as if it had been downloaded before.
fn fetch(
    fixture: &Fixture,
    manifest: &str,
    extra: Option<(tar::Header, &str)>,
) -> Result<Fetched, Error> {
    let mut builder = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for (header, text) in
        FILES.map(|(path, text)| (header(path, text.len() as u64), text)).into_iter().chain(extra)
    {
        builder.append(&header, text.as_bytes()).unwrap();
    }
    let archive = builder.into_inner().unwrap().finish().unwrap();
    let checksum = hex::encode(Sha256::digest(&archive));
    fixture.write(&format!("../cache/packages/{checksum}"), archive);
    if !fixture.path("manifest-v1.tsv").exists() {
        fixture.write("manifest-v1.tsv", include_str!("samples/manifest-v1.tsv"));
    }
    let path = fixture.write("tints.toml", manifest.replace(&"0".repeat(64), &checksum));
    Manifest::read(&path)?
        .fetch(&fixture.options, |step| assert!(!matches!(step, FetchStep::Downloading(_))))
}

#[test]
fn a_version_1_manifest_builds_its_distinct_shaders() {
    let fixture = Fixture::new();
    assert_eq!(fetch(&fixture, MANIFEST, None).unwrap().shaders, 2);
    let corpus = Corpus::open(&["tints"], &fixture.options).unwrap();
    let describe = |shader: &shaderstat_corpora::Shader| {
        (
            shader.name().to_owned(),
            [0.25, 0.75, 8.0].map(|value| has_constant(&shader.load().unwrap(), value)),
        )
    };
    let expected = [
        ("tints/a-bright.spv".to_owned(), [false, true, true]),
        ("tints/a-dark.spv".to_owned(), [true, false, false]),
    ];
    assert_eq!(corpus.shaders().iter().map(describe).collect::<Vec<_>>(), expected);
}

#[test]
fn a_recipe_s_headers_and_the_rules_around_the_cache_change_nothing() {
    let fixture = Fixture::with("../shaderstat-corpus.toml", "version = 1\nexclude = '*.wgsl'");
    let header = "[[files]]\nname = 'cs_blur.glsl'\ntext = 'void main() { oops }'";
    let fetched = fetch(&fixture, &format!("{MANIFEST}\n{header}"), None).unwrap();
    assert_eq!((fetched.shaders, fetched.left_out), (2, Vec::new()));
}

#[test]
fn a_corpus_of_another_release_is_built_again_from_the_cache_or_refused() {
    let fixture = Fixture::new();
    fetch(&fixture, MANIFEST, None).unwrap();
    let folder = fixture.path("../cache/corpora/tints");
    let (shader, stamp) = (folder.join("a-dark.spv"), folder.join(".fetched"));
    let right = fs::read(&shader).unwrap();
    let fields: Vec<_> = fs::read_to_string(&stamp).unwrap().split(' ').map(String::from).collect();
    let age = || {
        fs::write(&stamp, format!("1 {} {}\n", fields[1], fields[2])).unwrap();
        fs::write(&shader, module(&[(VERTEX, "old")])).unwrap();
    };
    age();
    assert!(!fetch(&fixture, MANIFEST, None).unwrap().was_present);
    assert_eq!(fs::read(&shader).unwrap(), right);

    age();
    let notes = |fixture: &Fixture| Corpus::open(&["tints"], &fixture.options).map(|it| it.notes());
    assert_says(&notes(&fixture).unwrap()[0], "was built again");
    assert_eq!(fs::read(&shader).unwrap(), right);
    assert_eq!(notes(&fixture).unwrap(), [""; 0]);

    age();
    fs::remove_dir_all(fixture.path("../cache/packages")).unwrap();
    assert_says(notes(&fixture).unwrap_err(), "run `shaderstat corpus fetch tints.toml` again");
}

fn fetched_names(fixture: &Fixture) -> Vec<String> {
    let corpus = Corpus::open(&["tints"], &fixture.options).unwrap();
    let names = corpus.shaders().iter().map(|shader| shader.name().into());
    names.collect()
}

#[test]
fn a_table_from_a_spreadsheet_keeps_its_columns() {
    let table = "\"dark\"\t\"0.25\"\t\t\r\n\t\t\t\r\n\t0.75\t\tGLOW\r\n";
    let fixture = Fixture::with("manifest-v1.tsv", table);
    let manifest = MANIFEST.replace("{{ row[0] }}", "{{ row[0] }}{{ row | length }}");
    fetch(&fixture, &manifest, None).unwrap();
    assert_eq!(fetched_names(&fixture), ["tints/a-4.spv", "tints/a-dark2.spv"]);
}

#[test]
#[ignore = "needs glslang-tools"]
fn each_stage_of_a_shader_test_is_kept() {
    let fixture = Fixture::new();
    let manifest = format!("{MANIFEST}[[files]]\nname = 'b.shader_test'\ntext = '''{PROGRAM}'''");
    fetch(&fixture, &manifest, None).unwrap();
    assert_eq!(fetched_names(&fixture)[2..], ["tints/b.fragment.spv", "tints/b.vertex.spv"]);
}

#[test]
fn two_shaders_cannot_take_one_file() {
    let manifest = format!(
        "{MANIFEST}[[files]]\nfor = [\"mark in ['.', '/']\"]\nname = 'b{{{{ mark }}}}c.wgsl'
        text = '@compute @workgroup_size({{{{ 1 if mark == \".\" else 2 }}}}) fn main() {{}}'"
    );
    assert_says(fetch(&Fixture::new(), &manifest, None).unwrap_err(), "as b.c.spv: File exists");
}

#[test]
fn it_is_built_again_only_if_the_manifest_changes_or_a_shader_goes() {
    let fixture = Fixture::new();
    let was_present = |manifest| fetch(&fixture, manifest, None).unwrap().was_present;
    assert!(!was_present(MANIFEST));
    assert!(was_present(MANIFEST));
    fs::remove_file(fixture.path("../cache/corpora/tints/a-dark.spv")).unwrap();
    assert!(!was_present(MANIFEST));
    let renamed = MANIFEST.replace("-{{ row[0] }}", "_{{ row[0] }}");
    assert!(!was_present(&renamed));
    assert_eq!(Corpus::open(&["tints"], &fixture.options).unwrap().shaders().len(), 2);
}

#[test]
fn a_shader_that_is_wrong_is_left_out_but_a_missing_tool_stops_the_fetch() {
    let mut fixture = Fixture::new();
    let with_file =
        |name| format!("{MANIFEST}[[files]]\nname = '{name}'\ntext = '@vertex fn oops'");
    fixture.options.glslang = Some(fixture.path("no-such-program"));
    assert_says(
        fetch(&fixture, &with_file("b.vert"), None).unwrap_err(),
        "apt-get install glslang-tools",
    );
    assert!(Corpus::open(&["tints"], &fixture.options).is_err());
    let fetched = fetch(&fixture, &with_file("b.wgsl"), None).unwrap();
    assert_eq!((fetched.shaders, fetched.left_out[0].0.as_str()), (2, "tints/b.wgsl"));
}

#[test]
fn a_hostile_archive_is_refused() {
    for (path, size, reason) in [
        ("top/../../escape", 0, "top/../../escape climbs out"),
        ("/escape", 0, "/escape climbs out"),
        ("top/shaders/bomb", 1 << 30, "larger than the limit of 128 MiB"),
        ("top/bomb", 1 << 32, "larger than the limit of 2048 MiB"),
    ] {
        assert_says(
            fetch(&Fixture::new(), MANIFEST, Some((header(path, size), ""))).unwrap_err(),
            reason,
        );
    }
}

#[test]
fn a_wrong_manifest_is_refused_with_its_cause() {
    for (right, wrong, reason) in [
        (
            "version = 1\n",
            "version = 2\nnew = 1\n",
            "it has version 2, and this shaderstat reads up to 1",
        ),
        ("licence", "license", "tints.toml: line 3: unknown field `license`"),
        ("@example/tints", "--flag", "the package name `--flag`"),
        ("@example/tints", "user/repository", "the package name `user/repository`"),
        ("1.0.0", "latest", "not an exact version"),
        ("1.0.0", "1:path", "the version `1:path`"),
        ("1.0.0", "1.tgz", "not an exact version"),
        ("{{ path[1] }}-", "../{{ path[1] }}-", "climbs out of the corpus's folder"),
        ("-{{ row[0] }}", "", "a.wgsl: File exists"),
        ("file(path[0])", "file('/etc/passwd')", "no package keeps /etc/passwd"),
        ("'shaders/(", "'other/(", "[[files]] number 1 makes no file"),
    ] {
        assert_says(
            fetch(&Fixture::new(), &MANIFEST.replace(right, wrong), None).unwrap_err(),
            reason,
        );
    }
    assert_says(
        Manifest::read(&Fixture::new().path("gone.toml")).unwrap_err(),
        "gone.toml: cannot be read",
    );
}

#[test]
fn the_public_manifests_are_read_and_their_names_are_taken() {
    assert!(Manifest::public().len() >= 10);
    let fixture = Fixture::with("manifest-v1.tsv", "");
    for name in ["public", "starter", "vello"] {
        assert_says(
            Manifest::read(&fixture.write(&format!("{name}.toml"), MANIFEST)).unwrap_err(),
            "rename the file",
        );
    }
}
