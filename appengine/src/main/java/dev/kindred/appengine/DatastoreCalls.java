package dev.kindred.appengine;

import com.google.appengine.repackaged.com.google.protobuf.InvalidProtocolBufferException;
import com.google.appengine.repackaged.com.google.protobuf.MessageLite;
import com.google.appengine.repackaged.com.google.storage.onestore.v3_bytes.proto2api.OnestoreEntity.EntityProto;
import com.google.appengine.repackaged.com.google.storage.onestore.v3_bytes.proto2api.OnestoreEntity.Reference;
import com.google.apphosting.api.ApiProxy;
import com.google.apphosting.api.proto2api.ApiBasePb;
import com.google.apphosting.datastore_bytes.proto2api.DatastoreV3Pb;
import com.google.apphosting.datastore_bytes.proto2api.DatastoreV3Pb.AllocateIdsRequest;
import com.google.apphosting.datastore_bytes.proto2api.DatastoreV3Pb.AllocateIdsResponse;
import com.google.apphosting.datastore_bytes.proto2api.DatastoreV3Pb.DeleteRequest;
import com.google.apphosting.datastore_bytes.proto2api.DatastoreV3Pb.Error.ErrorCode;
import com.google.apphosting.datastore_bytes.proto2api.DatastoreV3Pb.GetRequest;
import com.google.apphosting.datastore_bytes.proto2api.DatastoreV3Pb.GetResponse;
import com.google.apphosting.datastore_bytes.proto2api.DatastoreV3Pb.PutRequest;
import com.google.apphosting.datastore_bytes.proto2api.DatastoreV3Pb.PutResponse;
import dev.kindred.datastore.ConflictException;
import dev.kindred.datastore.ConstraintException;
import dev.kindred.datastore.Datastore;
import dev.kindred.datastore.DatastoreException;
import dev.kindred.datastore.DeleteOption;
import dev.kindred.datastore.Entity;
import dev.kindred.datastore.Key;
import dev.kindred.datastore.MissingIndexException;
import dev.kindred.datastore.UnknownOutcomeException;
import dev.kindred.datastore.internal.backup.ForeignWrites;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The ten calls that Google's client makes, with failures under the codes from which it makes its exceptions. */
final class DatastoreCalls {
    static final String SERVICE = "datastore_v3";

    private static final System.Logger LOG = System.getLogger(AppEngineBridge.class.getName());
    private static final int ENTITY_BYTES = 1 << 20;

    private final Datastore datastore;
    private final OpenTransactions transactions;
    private final OpenQueries queries;

    DatastoreCalls(Datastore datastore, OpenTransactions transactions) {
        this.datastore = datastore;
        this.transactions = transactions;
        this.queries = new OpenQueries(transactions);
    }

    /** The one refusal that no error code stands for. */
    private static final class UnsavedParent extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    byte[] answer(String method, byte[] request) {
        try {
            return dispatch(method, request).toByteArray();
        } catch (UnsavedParent e) {
            throw new IllegalStateException("An entity's parent has no id yet. Put it first, or allocate its id.", e);
        } catch (IllegalArgumentException | ConstraintException | InvalidProtocolBufferException e) {
            throw failure(ErrorCode.BAD_REQUEST, e);
        } catch (ConflictException e) {
            throw new ApiProxy.ApplicationException(
                    ErrorCode.CONCURRENT_TRANSACTION.getNumber(),
                    "too much contention on the entity group of " + e.key() + ". Please try again.");
        } catch (MissingIndexException e) {
            throw failure(ErrorCode.NEED_INDEX, e);
        } catch (DatastoreException | IllegalStateException e) {
            // Only the message reaches the caller. A timeout is App Engine's word for a commit that may have happened.
            LOG.log(System.Logger.Level.WARNING, "The datastore call " + method + " failed", e);
            throw failure(e instanceof UnknownOutcomeException ? ErrorCode.TIMEOUT : ErrorCode.INTERNAL_ERROR, e);
        }
    }

    private static ApiProxy.ApplicationException failure(ErrorCode code, Exception cause) {
        return new ApiProxy.ApplicationException(code.getNumber(), cause.getMessage());
    }

    private MessageLite dispatch(String method, byte[] request) throws InvalidProtocolBufferException {
        return switch (method) {
            case "Get" -> get(GetRequest.parseFrom(request));
            case "Put" -> put(PutRequest.parseFrom(request));
            case "Delete" -> delete(DeleteRequest.parseFrom(request));
            case "RunQuery" -> queries.start(DatastoreV3Pb.Query.parseFrom(request));
            case "Next" -> queries.next(DatastoreV3Pb.NextRequest.parseFrom(request));
            case "BeginTransaction" -> transactions.begin(DatastoreV3Pb.BeginTransactionRequest.parseFrom(request));
            case "Commit" -> {
                transactions.commit(DatastoreV3Pb.Transaction.parseFrom(request).getHandle());
                yield DatastoreV3Pb.CommitResponse.getDefaultInstance();
            }
            case "Rollback" -> {
                transactions.rollback(
                        DatastoreV3Pb.Transaction.parseFrom(request).getHandle());
                yield ApiBasePb.VoidProto.getDefaultInstance();
            }
            case "AllocateIds" -> allocateIds(AllocateIdsRequest.parseFrom(request));
            case "GetIndices" ->
                indexes(ApiBasePb.StringProto.parseFrom(request).getValue());
            default -> throw new ApiProxy.CallNotFoundException(SERVICE, method);
        };
    }

    private GetResponse get(GetRequest request) {
        List<Key> keys = request.getKeyList().stream().map(ProtoKeys::read).toList();
        Map<Key, Entity> found = transactions.within(request.getTransaction().getHandle(), store -> store.getAll(keys));
        GetResponse.Builder response = GetResponse.newBuilder();
        for (int i = 0; i < keys.size(); i++) {
            Reference asked = request.getKey(i);
            Entity entity = found.get(keys.get(i));
            if (entity == null) {
                response.addEntityBuilder().setKey(asked);
            } else {
                response.addEntityBuilder().setEntity(ProtoEntities.write(entity, asked.getApp()));
            }
        }
        return response.build();
    }

    private PutResponse put(PutRequest request) {
        List<Entity> entities = new ArrayList<>();
        for (EntityProto entity : request.getEntityList()) {
            if (entity.getSerializedSize() > ENTITY_BYTES) {
                throw new ApiProxy.RequestTooLargeException(SERVICE, "Put");
            }
            if (ProtoKeys.hasIncompleteParent(entity.getKey())) {
                throw new UnsavedParent();
            }
            entities.add(ProtoEntities.read(entity));
        }
        long handle = request.getTransaction().getHandle();
        List<String> kinds =
                entities.stream().map(entity -> entity.key().kind()).distinct().toList();
        kinds.forEach(this::admitWrites);
        List<Key> keys = transactions.within(handle, store -> store.putAll(entities));
        // Only a commit is sure to show this process that a mapper has declared the kind.
        transactions.afterCommit(handle, () -> kinds.forEach(kind -> ForeignWrites.announce(datastore, kind)));
        PutResponse.Builder response = PutResponse.newBuilder();
        for (int i = 0; i < keys.size(); i++) {
            response.addKey(
                    ProtoKeys.write(keys.get(i), request.getEntity(i).getKey().getApp()));
        }
        return response.build();
    }

    private void admitWrites(String kind) {
        if (ForeignWrites.isConverted(datastore, kind)) {
            throw new IllegalArgumentException(
                    "The kind " + kind
                            + " has been converted for the JPA provider, and a write through the bridge would bring the old layout back. Port this code.");
        }
        ForeignWrites.announce(datastore, kind);
    }

    private DatastoreV3Pb.DeleteResponse delete(DeleteRequest request) {
        List<Key> keys = request.getKeyList().stream().map(ProtoKeys::read).toList();
        return transactions.within(request.getTransaction().getHandle(), store -> {
            store.deleteAll(keys, DeleteOption.KEEP_OWNED);
            return DatastoreV3Pb.DeleteResponse.getDefaultInstance();
        });
    }

    private AllocateIdsResponse allocateIds(AllocateIdsRequest request) {
        Key model = ProtoKeys.read(request.getModelKey());
        long start = request.hasSize()
                ? datastore.allocateIds(model, request.getSize())
                : datastore.allocateIdsThrough(model.kind(), request.getMax());
        long end = request.hasSize() ? start + request.getSize() - 1 : Math.max(request.getMax(), start - 1);
        return AllocateIdsResponse.newBuilder().setStart(start).setEnd(end).build();
    }

    private DatastoreV3Pb.CompositeIndices indexes(String application) {
        return DatastoreV3Pb.CompositeIndices.newBuilder()
                .addAllIndex(ProtoQueries.write(
                        datastore.kinds().stream()
                                .flatMap(kind -> kind.indexes().stream())
                                .toList(),
                        application))
                .build();
    }
}
