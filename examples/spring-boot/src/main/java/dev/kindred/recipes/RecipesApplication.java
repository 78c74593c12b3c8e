package dev.kindred.recipes;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

@SpringBootApplication
public class RecipesApplication {
    public static void main(String[] arguments) {
        SpringApplication.run(RecipesApplication.class, arguments);
    }
}
