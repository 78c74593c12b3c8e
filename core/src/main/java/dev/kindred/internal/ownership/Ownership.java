package dev.kindred.internal.ownership;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The owner of each kind, and the mistakes in the annotations that were meant to say so.
 *
 * <p>A relation is a candidate if it has {@code @Owned} or {@code @Parent}, or if it is a one-to-one or one-to-many that
 * removes its targets. A kind has at most one owner, and no kind owns itself through others. Where candidates break either
 * rule, those with an annotation win and the rest are plain references. Two annotations that disagree are a mistake.
 */
public final class Ownership {
    private final Map<String, OwnedKind> ownedKinds = new TreeMap<>();
    private final List<Problem> problems = new ArrayList<>();

    /**
     * How one kind owns another. Either side may have no attribute; one has several only where classes of a hierarchy
     * declare it separately.
     *
     * @param down the owner's attributes that hold the children
     * @param up the child's attributes that lead to the owner
     */
    public record OwnedKind(String ownerKind, String childKind, List<Relation> down, List<Relation> up) {
        boolean isMarked() {
            return down.stream().anyMatch(relation -> relation.has(Relation.Mark.OWNED))
                    || up.stream().anyMatch(relation -> relation.has(Relation.Mark.PARENT));
        }

        /** Whether the two sides span the same classes, so that no sibling class is drawn into the ownership. */
        boolean sidesAgree() {
            return down.isEmpty()
                    || up.isEmpty()
                    || (down.size() == 1
                            && up.size() == 1
                            && down.get(0).target().equals(up.get(0).holder())
                            && up.get(0).target().equals(down.get(0).holder()));
        }

        Relation any() {
            return down.isEmpty() ? up.get(0) : down.get(0);
        }
    }

    /** A mistake, with the way out in its message. */
    public record Problem(Relation relation, String message) {}

    public Ownership(List<Relation> relations) {
        List<Relation> sound = relations.stream().filter(this::checkMarks).toList();
        Map<String, Set<OwnedKind>> candidates = new TreeMap<>();
        for (Relation relation : sound) {
            OwnedKind ownedKind = ownedKindOf(relation, sound);
            if (ownedKind != null) {
                candidates
                        .computeIfAbsent(ownedKind.childKind(), unused -> new LinkedHashSet<>())
                        .add(ownedKind);
            }
        }
        candidates.values().forEach(this::choose);
        List.copyOf(ownedKinds.keySet()).forEach(this::breakCycle);
    }

    /** How the kind is owned, or null if it is not. */
    public @Nullable OwnedKind of(String childKind) {
        return ownedKinds.get(childKind);
    }

    public List<Problem> problems() {
        return problems;
    }

    private boolean checkMarks(Relation relation) {
        Relation.Cardinality cardinality = relation.cardinality();
        String mistake = null;
        if (relation.marks().size() > 1) {
            mistake = "has more than one of @Owned, @Unowned and @Parent. Keep one.";
        } else if (relation.has(Relation.Mark.OWNED) && cardinality == Relation.Cardinality.MANY_TO_MANY) {
            mistake =
                    "is a @ManyToMany, which cannot be @Owned: an entity has one parent. Remove @Owned, or make it a @OneToMany.";
        } else if (relation.has(Relation.Mark.OWNED) && cardinality == Relation.Cardinality.MANY_TO_ONE) {
            mistake =
                    "is a @ManyToOne, which cannot be @Owned: its target would have many parents. Use @Parent if the target is the owner.";
        } else if (relation.has(Relation.Mark.PARENT)
                && (cardinality == Relation.Cardinality.ONE_TO_MANY
                        || cardinality == Relation.Cardinality.MANY_TO_MANY)) {
            mistake = "is a collection, which cannot be a @Parent. Use @Owned if its elements are the children.";
        }
        if (mistake != null) {
            problems.add(new Problem(relation, relation + " " + mistake));
        }
        return mistake == null;
    }

    private @Nullable OwnedKind ownedKindOf(Relation relation, List<Relation> all) {
        boolean pointsUp = relation.has(Relation.Mark.PARENT);
        boolean pointsDown = relation.has(Relation.Mark.OWNED)
                || (relation.removes()
                        && relation.marks().isEmpty()
                        && (relation.cardinality() == Relation.Cardinality.ONE_TO_MANY
                                || relation.cardinality() == Relation.Cardinality.ONE_TO_ONE));
        if (!pointsUp && !pointsDown) {
            return null;
        }
        List<Relation> others = all.stream().filter(relation::isOtherSideOf).toList();
        List<Relation> sameSide = others.isEmpty()
                ? List.of(relation)
                : all.stream().filter(others.get(0)::isOtherSideOf).toList();
        OwnedKind ownedKind = pointsUp
                ? new OwnedKind(relation.targetKind(), relation.holderKind(), others, sameSide)
                : new OwnedKind(relation.holderKind(), relation.targetKind(), sameSide, others);
        Optional<Relation> unowned = others.stream()
                .filter(other -> other.has(Relation.Mark.UNOWNED))
                .findFirst();
        if (unowned.isPresent() && !relation.marks().isEmpty()) {
            problems.add(new Problem(
                    relation,
                    relation + " marks the relation as owned, and " + unowned.get() + " as @Unowned. Keep one mark."));
        }
        // When both sides of a one-to-one cascade, the side without the reference is the natural owner.
        boolean yields = !ownedKind.isMarked()
                && others.stream()
                        .anyMatch(other -> !other.marks().isEmpty()
                                || (other.removes()
                                        && other.cardinality() == Relation.Cardinality.ONE_TO_ONE
                                        && relation.mappedBy().isEmpty()));
        if (ownedKind.isMarked()
                && ownedKind.up().size() > 1
                && !ownedKind.up().stream().allMatch(up -> up.has(Relation.Mark.PARENT))) {
            problems.add(new Problem(
                    relation,
                    relation + " would also make parents of " + ownedKind.up()
                            + ". Mark each of those @Parent, or give them different names."));
        }
        return unowned.isPresent() || yields || !(ownedKind.isMarked() || ownedKind.sidesAgree()) ? null : ownedKind;
    }

    private void choose(Set<OwnedKind> candidates) {
        List<OwnedKind> marked = candidates.stream().filter(OwnedKind::isMarked).toList();
        List<OwnedKind> left = marked.isEmpty() ? List.copyOf(candidates) : marked;
        if (left.size() == 1) {
            ownedKinds.put(left.get(0).childKind(), left.get(0));
        } else if (!marked.isEmpty()) {
            problems.add(new Problem(
                    marked.get(1).any(),
                    "%s would have two parents, by %s and by %s. Keep @Owned or @Parent on one of them."
                            .formatted(
                                    marked.get(0).childKind(),
                                    marked.get(0).any(),
                                    marked.get(1).any())));
        }
    }

    /** A kind may own itself, as a tree does. In a longer cycle the unmarked relations are left unowned. */
    private void breakCycle(String kind) {
        List<OwnedKind> chain = new ArrayList<>();
        OwnedKind ownedKind = ownedKinds.get(kind);
        for (; ownedKind != null && !chain.contains(ownedKind); ownedKind = ownedKinds.get(ownedKind.ownerKind())) {
            chain.add(ownedKind);
        }
        if (ownedKind == null || !ownedKind.equals(chain.get(0)) || chain.size() == 1) {
            return;
        }
        boolean allMarked = chain.stream().allMatch(OwnedKind::isMarked);
        if (allMarked) {
            problems.add(new Problem(
                    ownedKind.any(),
                    "Ownership runs in a circle through "
                            + chain.stream().map(link -> link.any().toString()).collect(joining(", "))
                            + ". Make one of them @Unowned."));
        }
        chain.stream()
                .filter(link -> allMarked || !link.isMarked())
                .forEach(link -> ownedKinds.remove(link.childKind()));
    }
}
