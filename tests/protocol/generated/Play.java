import org.openapitools.client.ApiClient;
import org.openapitools.client.api.*;
import org.openapitools.client.model.*;

/** Plays a game through the client that OpenAPI Generator made, and prints how and when it ended. */
public class Play {
  public static void main(String[] arguments) throws Exception {
    ApiClient client = new ApiClient();
    client.updateBaseUri(arguments[0]);
    String token = new PlayersApi(client).createPlayer(new NewPlayer().name("Java")).getToken();
    client.setRequestInterceptor(request -> request.header("Authorization", "Bearer " + token));
    TablesApi tables = new TablesApi(client);

    EastWestNewTable settings = new EastWestNewTable().game(EastWestNewTable.GameEnum.EAST_WEST);
    String id = tables.createTable(new NewTable(settings.botPace(BotPace.INSTANT)), null).getEastWestView().getTable();
    tables.sendCommand(id, new Command(new Join().type(Join.TypeEnum.JOIN).id("join")));
    tables.sendCommand(id, new Command(new AddBot().type(AddBot.TypeEnum.ADD_BOT).id("bot").level(BotLevel.EASY)));

    EastWestView view;
    while ((view = tables.getView(id, null, null).getEastWestView()).getStatus() != Status.ENDED) {
      if (view.getLegal().isEmpty()) continue;
      PlaceMove move = view.getLegal().get(0);
      Place place = new Place().type(Place.TypeEnum.PLACE).card(move.getCard()).row(move.getRow());
      tables.sendCommand(id, new Command(place.id(view.getSeq().toString())));
    }
    boolean whole = tables.getEvents(id, null, null, null).getEvents().size() == view.getSeq();
    System.out.println(view.getReason() + " " + whole + " " + view.getCreated());
  }
}
