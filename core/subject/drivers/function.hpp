// The main part for string permutationGame(vector<int> arr). It follows the user's text.
signed main()
{
    FILE *permgame_output = permgame_open_output();
    for (size_t permgame_left = permgame_read(); permgame_left > 0; permgame_left--)
        permgame_ask(permutationGame, permgame_output);
    return fflush(permgame_output) != 0;
}
