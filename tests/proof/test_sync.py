"""Exposure follows an edit in a file other than the one that holds the lookup."""


def test_a_built_name_follows_the_constant_of_another_file(tree):
    main = """
        from names import NAME

        class Jobs:
            def alpha_start(self): ...
            def omega_start(self): ...

        getattr(Jobs(), NAME)()
    """
    names = 'import sys\nkind = sys.argv[1]\nNAME = "{}_" + kind\n'
    for live, dead in (("alpha", "omega"), ("omega", "alpha")):
        tree.write({"main.py": main, "names.py": names.format(live)})
        assert [row["qualifiedName"] for row in tree.json("unused", "--public")["results"]] == [f"Jobs.{dead}_start"]
    tree.assert_converged()
