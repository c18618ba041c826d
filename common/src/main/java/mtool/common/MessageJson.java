package mtool.common;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.MessageOrBuilder;
import com.google.protobuf.util.JsonFormat;

/** Mesos's JSON form of its messages: protobuf's own, with the field names as declared. */
public final class MessageJson {
  private MessageJson() {}

  /** Merges JSON into a builder. An unknown field is an error that names it. */
  public static <B extends Message.Builder> B merge(String json, B builder)
      throws InvalidProtocolBufferException {
    JsonFormat.parser().merge(json, builder);
    return builder;
  }

  public static String print(MessageOrBuilder message) {
    try {
      return JsonFormat.printer()
          .preservingProtoFieldNames()
          .omittingInsignificantWhitespace()
          .print(message);
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalStateException("only an Any cannot be printed, and Mesos has none", e);
    }
  }
}
