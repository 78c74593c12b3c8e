package dev.kindred.recipes;

import org.springframework.data.domain.Page;
import org.springframework.data.domain.Pageable;
import org.springframework.data.jpa.repository.JpaRepository;

interface Recipes extends JpaRepository<Recipe, Long> {
    Page<Recipe> findByIngredientsContaining(String ingredient, Pageable pageable);
}
