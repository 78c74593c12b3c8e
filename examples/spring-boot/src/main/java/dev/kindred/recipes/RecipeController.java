package dev.kindred.recipes;

import jakarta.validation.Valid;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotEmpty;
import jakarta.validation.constraints.Positive;
import jakarta.validation.constraints.Size;
import java.util.List;
import java.util.Optional;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.data.core.PropertyReferenceException;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.Pageable;
import org.springframework.data.web.PagedModel;
import org.springframework.data.web.SortDefault;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/recipes")
class RecipeController {
    private final Recipes recipes;

    record Draft(
            @NotBlank @Size(max = 200) String name,
            @Positive int minutes,
            @NotEmpty @Size(max = 100) List<@NotBlank @Size(max = 200) String> ingredients) {}

    record View(long id, String name, int minutes, List<String> ingredients) {
        View(Recipe recipe) {
            this(recipe.id, recipe.name, recipe.minutes, List.copyOf(recipe.ingredients));
        }
    }

    RecipeController(Recipes recipes) {
        this.recipes = recipes;
    }

    @GetMapping
    PagedModel<View> list(@RequestParam Optional<String> ingredient, @SortDefault("name") Pageable pageable) {
        Page<Recipe> page = ingredient
                .map(wanted -> recipes.findByIngredientsContaining(wanted, pageable))
                .orElseGet(() -> recipes.findAll(pageable));
        return new PagedModel<>(page.map(View::new));
    }

    @GetMapping("/{id}")
    ResponseEntity<View> get(@PathVariable long id) {
        return ResponseEntity.of(recipes.findById(id).map(View::new));
    }

    @PostMapping
    @ResponseStatus(HttpStatus.CREATED)
    View add(@Valid @RequestBody Draft draft) {
        return new View(recipes.save(new Recipe(draft.name(), draft.minutes(), draft.ingredients())));
    }

    @DeleteMapping("/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void delete(@PathVariable long id) {
        recipes.deleteById(id);
    }

    @ExceptionHandler(DataIntegrityViolationException.class)
    ProblemDetail nameTaken() {
        return ProblemDetail.forStatusAndDetail(HttpStatus.CONFLICT, "A recipe has that name already.");
    }

    @ExceptionHandler
    ProblemDetail unknownSort(PropertyReferenceException e) {
        return ProblemDetail.forStatusAndDetail(HttpStatus.BAD_REQUEST, e.getMessage());
    }
}
