package dev.kindred.recipes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.webmvc.test.autoconfigure.AutoConfigureMockMvc;
import org.springframework.http.MediaType;
import org.springframework.test.web.servlet.assertj.MockMvcTester;
import org.springframework.test.web.servlet.assertj.MvcTestResult;

/** The controller has no transaction, so the lazy ingredients in its answers show that open-in-view works. */
@SpringBootTest(properties = "kindred.url=kindred:mem:recipes")
@AutoConfigureMockMvc
class RecipesApplicationTest {
    @Autowired
    MockMvcTester http;

    private MvcTestResult add(String name, int minutes, String ingredient) {
        return http.post()
                .uri("/recipes")
                .contentType(MediaType.APPLICATION_JSON)
                .content("""
                {"name": "%s", "minutes": %d, "ingredients": ["salt", "%s"]}""".formatted(name, minutes, ingredient))
                .exchange();
    }

    @Test
    void addsFindsAndDeletesRecipes() {
        assertThat(add("Soup", 40, "leek")).hasStatus(201);
        assertThat(add("Bread", 180, "flour")).hasStatus(201);
        assertThat(add("Pancakes", 20, "flour")).hasStatus(201);
        assertThat(add("Soup", 5, "water")).hasStatus(409);
        assertThat(add("", 5, "water")).hasStatus(400);

        assertThat(http.get().uri("/recipes/1")).bodyJson().isStrictlyEqualTo("""
                {"id": 1, "name": "Soup", "minutes": 40, "ingredients": ["salt", "leek"]}""");
        assertThat(http.get().uri("/recipes?ingredient=flour&sort=minutes&size=1"))
                .bodyJson()
                .isLenientlyEqualTo("""
                {"content": [{"name": "Pancakes", "ingredients": ["salt", "flour"]}], "page": {"totalElements": 2}}""");
        assertThat(http.get().uri("/recipes?sort=unknown")).hasStatus(400);

        assertThat(http.delete().uri("/recipes/1")).hasStatus(204);
        assertThat(http.get().uri("/recipes/1")).hasStatus(404);
        assertThat(http.get().uri("/recipes"))
                .bodyJson()
                .extractingPath("$.content[*].name")
                .isEqualTo(List.of("Bread", "Pancakes"));
    }
}
