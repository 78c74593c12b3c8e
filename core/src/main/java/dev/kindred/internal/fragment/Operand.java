package dev.kindred.internal.fragment;

/**
 * A column or a parameter, as a fragment sees it.
 *
 * @param type the class of its stored values
 */
public record Operand(Fragment value, Class<?> type) {}
