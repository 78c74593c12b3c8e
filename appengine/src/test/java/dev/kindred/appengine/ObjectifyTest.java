package dev.kindred.appengine;

import static com.googlecode.objectify.ObjectifyService.ofy;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.appengine.api.datastore.QueryResultIterator;
import com.googlecode.objectify.Key;
import com.googlecode.objectify.ObjectifyService;
import com.googlecode.objectify.VoidWork;
import com.googlecode.objectify.annotation.Entity;
import com.googlecode.objectify.annotation.Id;
import com.googlecode.objectify.annotation.Index;
import com.googlecode.objectify.annotation.Parent;
import com.googlecode.objectify.cmd.Query;
import dev.kindred.datastore.testing.Backend;
import dev.kindred.datastore.testing.TestStore;
import dev.kindred.datastore.testing.Threads;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A small application on Objectify 5, with no class cached in memcache. */
class ObjectifyTest {
    @Entity
    static class Post {
        @Id
        Long id;

        @Index
        String title;

        @Index
        List<String> tags = new ArrayList<>();

        Author author = new Author();
        String body;
        int likes;
    }

    static class Author {
        @Index
        String name;
    }

    @Entity
    static class Comment {
        @Parent
        Key<Post> post;

        @Id
        Long id;

        @Index
        int stars;
    }

    @BeforeAll
    static void register() {
        ObjectifyService.register(Post.class);
        ObjectifyService.register(Comment.class);
    }

    @ParameterizedTest
    @EnumSource(Backend.class)
    void storesQueriesAndDeletesAnAggregate(Backend backend) throws IOException {
        try (TestStore store = BridgeStores.create(backend);
                AppEngineBridge bridge = AppEngineBridge.install(store.url(), Map.of("kindred.sync", false));
                Closeable session = ObjectifyService.begin()) {
            Key<Post> key = ofy().transact(ObjectifyTest::savePost);
            Threads.run(3, () -> ObjectifyService.run(like(key)));
            ofy().clear();

            Post post = ofy().load()
                    .type(Post.class)
                    .filter("tags in", List.of("java", "go"))
                    .filter("author.name", "Ada")
                    .first()
                    .now();
            assertThat(List.of(post.title, post.body.length(), post.likes)).containsExactly("Hello", 5_000, 3);
            Query<Comment> best = ofy().load().type(Comment.class).ancestor(key).order("-stars");
            QueryResultIterator<Comment> first = best.limit(1).iterator();
            assertThat(first.next().stars).isEqualTo(5);
            assertThat(best.startAt(first.getCursor()).list())
                    .extracting(comment -> comment.stars)
                    .containsExactly(3, 1);

            ofy().transact(() ->
                    ofy().delete().keys(ofy().load().ancestor(key).keys()).now());
            assertThat(bridge.datastore().count(dev.kindred.datastore.Query.anyKind()))
                    .isZero();
        }
    }

    private static Key<Post> savePost() {
        Post post = new Post();
        post.title = "Hello";
        post.tags.addAll(List.of("java", "jpa"));
        post.author.name = "Ada";
        post.body = "x".repeat(5_000);
        Key<Post> key = ofy().save().entity(post).now();
        for (int stars : List.of(3, 5, 1)) {
            Comment comment = new Comment();
            comment.post = key;
            comment.stars = stars;
            ofy().save().entity(comment);
        }
        return key;
    }

    private static VoidWork like(Key<Post> key) {
        return new VoidWork() {
            @Override
            public void vrun() {
                ofy().transact(() -> {
                    Post post = ofy().load().key(key).now();
                    post.likes++;
                    return ofy().save().entity(post).now();
                });
            }
        };
    }
}
