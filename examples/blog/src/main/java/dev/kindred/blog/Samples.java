package dev.kindred.blog;

import dev.kindred.blog.domain.Author;
import dev.kindred.blog.domain.Draft;
import java.util.List;

/** The entries that a new blog starts with, oldest first. */
final class Samples {
    private static final Author KINDRED = new Author("Kindred", null);

    static final List<Draft> ENTRIES = List.of(
            new Draft("Pages that cost the same at any depth", """
                    The link to older entries carries a cursor: a position in an index, not a count of rows to skip. \
                    A page reads the entries that it shows, however many came before.

                    Tags work the same way. They are a list inside each entry, and one index on the blog, the tag \
                    and the date answers "newest entries with this tag" without a join.""", KINDRED, List.of("kindred", "queries")),
            new Draft("An entry owns its comments", """
                    A comment's key lies under its entry's, as the entry's lies under the blog's. Adding a comment \
                    neither rewrites the entry nor loads the other comments, and deleting the entry deletes them all.

                    In the code this is an ordinary @OneToMany with orphanRemoval. Leave a comment below to try it.""", KINDRED, List.of("kindred", "ownership")),
            new Draft("Welcome to your blog", """
                    This blog is three JPA entities on Kindred, which keeps them in one key-value table. There is no \
                    schema to create and no migration to run.

                    Write an entry, edit this one or delete it. Then stop the server and start it again: everything \
                    will be as you left it. The code is in examples/blog.""", KINDRED, List.of("kindred", "welcome")));

    private Samples() {}
}
